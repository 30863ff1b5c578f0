"""Reading the history: the timeline, the audit, fairness and downloads."""
