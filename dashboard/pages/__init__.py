"""The Streamlit pages, a function each."""
