"""What can be asked of a space, a module for each. A query takes a space and the `Driver` that it runs in."""
