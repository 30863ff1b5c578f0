"""The jump: rule sets, obstacles, requests, rolls and the pages of the history."""
