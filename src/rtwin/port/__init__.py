"""Translates R documents into Python."""
