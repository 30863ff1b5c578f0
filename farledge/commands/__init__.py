"""What each command does. `farledge.cli` imports one of these only when it is needed."""
