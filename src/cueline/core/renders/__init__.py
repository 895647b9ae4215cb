"""Recipes, renders and takes: what each slot should hold, and what it does."""
