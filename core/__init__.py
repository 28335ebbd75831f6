"""All of CutFront's logic. Nothing here imports Streamlit."""
