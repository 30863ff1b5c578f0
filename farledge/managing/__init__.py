"""Starting and managing a campaign, where that reaches into both apps."""
