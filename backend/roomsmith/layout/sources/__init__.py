"""Furnished rooms to train on, from wherever the user has them."""

from .reader import read_training_rooms

__all__ = ["read_training_rooms"]
