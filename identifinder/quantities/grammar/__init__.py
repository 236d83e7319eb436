"""Turning the rules into the tables that ship. Tagging imports none of this."""
