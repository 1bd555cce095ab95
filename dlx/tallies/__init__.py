"""Verbs that give many counts at once: by weight, by option, and by prefix."""
