"""What a statement says of how outputs are judged."""
