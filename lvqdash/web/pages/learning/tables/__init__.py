"""The modes that show a table: choosing it, waiting for it, and training on it. They know none of the other modes."""
