"""Turn results into reports: terminal, JSON, HTML, JUnit and CSV."""
