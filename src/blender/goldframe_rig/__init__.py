"""The exporter, without its menu and its command line.

src/blender/blender.mk joins these modules into one file, so a name may be defined in only one of them.
"""
