"""What an engineer takes away from a trained model: a calculation sheet and a workbook."""
