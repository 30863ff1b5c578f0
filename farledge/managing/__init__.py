"""Starting a campaign and removing people from it, which also touches its rolls."""
