"""From the running order to listeners' ears."""
