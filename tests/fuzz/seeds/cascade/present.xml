<opencv_storage><cascade><stageType>BOOST</stageType>
<featureType>HAAR</featureType>
<height>8</height><width>10</width>
<stages><_><stageThreshold>0.5</stageThreshold><weakClassifiers>
<_><internalNodes>0 1 0 0.25 -1 -2 1 -0.125</internalNodes>
<leafValues>1 2 3</leafValues></_>
<_><internalNodes>0 -1 0 7e-1</internalNodes><leafValues>4. 5.</leafValues></_>
</weakClassifiers></_></stages><features>
<_><rects><_>0 0 10 8 -1.</_><_>5 0 5 8 2.</_></rects></_>
<_><rects><_>4 1 3 4 -1.</_><_>4 1 1 4 3.</_></rects><tilted>1</tilted></_>
</features></cascade></opencv_storage>
