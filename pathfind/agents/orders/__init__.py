"""The life cycle of orders, their targets, and the planner that searches for them within a budget."""
