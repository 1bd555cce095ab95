"""The web page in real browsers, used as people use it."""
