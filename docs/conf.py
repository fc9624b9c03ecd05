"""Sphinx's settings for `make docs`.

The site's source is the repository itself, so a relative link means the same on the site as in a
clone. Any warning fails the build.
"""

import sys
from pathlib import Path

from gridarena import __version__

sys.path.append(str(Path(__file__).parents[1] / "tools"))

project = html_title = "gridarena"
release = __version__
root_doc = "README"
include_patterns = ["*.md", "docs", "docs/**"]
extensions = [
    "myst_parser",
    "sphinx.ext.autodoc",
    "sphinx_extensions.pages",
    "sphinx_extensions.public_names",
    "sphinx_extensions.signatures",
]

myst_enable_extensions = ["html_image"]
myst_heading_anchors = 4
smartquotes = False  # It would turn --flag into a dash.

# In a docstring, `backticks` are code, as in Markdown.
default_role = "code"
autodoc_default_options = {
    "members": True,
    "undoc-members": True,
    "special-members": "__call__",
    "exclude-members": "training",  # torch's
    "member-order": "bysource",
    # Members of these bases are documented by their own projects.
    "inherited-members": "object,tuple,dict,int,str,BaseException,Module,Env,VectorEnv,VecEnv,"
    "ParallelEnv,AECEnv,Wrapper,Space,MultiDiscrete,MaskableActorCriticPolicy,"
    "BaseFeaturesExtractor",
}
add_module_names = False
autodoc_preserve_defaults = True
python_use_unqualified_type_names = True
maximum_signature_line_length = 88
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_show_copyright = False
html_copy_source = False
