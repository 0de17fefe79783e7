"""Turn results into reports. Only this part prints, and only it imports rich."""
