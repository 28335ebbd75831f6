"""The dashboard. Page files stay in subfolders: Streamlit would serve one here without app.py."""
