# The package is a checkout of this repository, so there is nothing to download. Makefile.dep adds
# the modules beside it, and RIOT builds those.

PKG_NAME = pqkem
PKG_LICENSE = MIT

.PHONY: all prepare clean distclean

all prepare clean distclean:
	@:
