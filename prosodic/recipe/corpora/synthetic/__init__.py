"""The `mini` corpus: invented meetings that exercise every stage. They support no claim about accuracy."""
