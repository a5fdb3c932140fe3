"""The workbook: twelve stubs for a learner to fill in, and the marking of them."""
