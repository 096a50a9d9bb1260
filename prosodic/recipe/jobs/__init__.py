"""Job launching and the bookkeeping that makes steps resumable."""
