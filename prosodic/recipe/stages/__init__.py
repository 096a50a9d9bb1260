"""The work of each recipe stage: reads folders, calls tasks and models, writes folders."""
