/* Every routine, with the family whose kernel variants it uses. The backends' tables are made from this list. */
#ifndef CORE_ROUTINES_H
#define CORE_ROUTINES_H

#define CVP_ROUTINES(X)                                                                                                \
    X(match, match)                                                                                                    \
    X(knn, match)                                                                                                      \
    X(radius, match)                                                                                                   \
    X(distances, match)

#endif
