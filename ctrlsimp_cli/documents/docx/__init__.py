"""Word files. Existing ones are patched in their XML; python-docx only makes new ones."""

from ctrlsimp_cli.documents.docx.document import DocxDocument
from ctrlsimp_cli.documents.docx.new import new_docx

__all__ = ["DocxDocument", "new_docx"]
