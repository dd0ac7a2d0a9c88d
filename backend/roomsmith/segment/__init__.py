"""Hybrid Task Cascade: the network, its training and its evaluation."""
