"""Find the format of the input: in a drawing, in prose, or in the samples."""
