"""Word senses and regular polysemy: which sense or class does a word have?"""
