#ifndef CVPARITY_VERSION_H
#define CVPARITY_VERSION_H

#define CVP_VERSION "0.1.0"

#endif
