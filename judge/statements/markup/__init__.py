"""Turn a page in HTML, Markdown, LaTeX or plain text into a Document."""
