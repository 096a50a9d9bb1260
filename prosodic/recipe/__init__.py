"""The recipe: corpora, tasks, stages, jobs and reports, over work directories."""
