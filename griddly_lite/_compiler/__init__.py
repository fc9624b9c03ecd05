"""From checked rules to the integer tables that the interpreter reads."""
