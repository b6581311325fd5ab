"""What the model is told. A signal is one method, and none depends on how many articles the wiki has."""
