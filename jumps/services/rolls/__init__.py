"""The one way to roll, whatever the kind: commit, request, confirm, resolve, end and void.

What differs between kinds is in `jumps.services.kinds`. Verifying is in `jumps.entries`.
"""
