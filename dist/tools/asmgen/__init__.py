"""Generators of the assembly and tables that macros would make unreadable."""
