"""Read a statement: page -> Document -> sections -> phrases -> facts -> Draft -> spec."""
