"""Ways to make a failing input smaller. They only propose; the caller says what still fails."""
