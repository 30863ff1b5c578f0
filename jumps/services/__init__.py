"""Every write that concerns a jump, shared by the pages, the API and the commands."""
