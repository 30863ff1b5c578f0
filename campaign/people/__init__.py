"""A campaign's members: invites, roles, visits, and the check that every view makes."""
