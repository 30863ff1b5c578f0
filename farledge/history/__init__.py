"""Reading the history: the timeline, its nights, the audit, trust and downloads."""
