"""Result tables that apply to every case."""
