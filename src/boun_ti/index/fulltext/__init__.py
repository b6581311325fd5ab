"""The articles' text: Tantivy's postings, and the tokens in order."""
