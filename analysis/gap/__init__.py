"""The GAP task: which name does a pronoun refer to?"""
