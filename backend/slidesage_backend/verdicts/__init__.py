"""What people say of a concept's example patches: that each shows it, or that it does not."""
