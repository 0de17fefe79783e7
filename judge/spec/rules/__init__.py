"""One module for each kind of rule. To add a kind, write its module and name it in registry.py."""
