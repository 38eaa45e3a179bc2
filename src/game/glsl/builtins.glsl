// GL's own variables. VERTEX is defined for that stage. The limits are the least that GL 3.3 allows, or more.
const int gl_MaxLights = 8, gl_MaxClipPlanes = 8, gl_MaxClipDistances = 8, gl_MaxTextureUnits = 8;
const int gl_MaxTextureCoords = 8, gl_MaxVertexAttribs = 16, gl_MaxDrawBuffers = 8;
const int gl_MaxVaryingFloats = 128, gl_MaxVaryingComponents = 128, gl_MaxVaryingVectors = 32;
const int gl_MaxVertexUniformComponents = 16384, gl_MaxVertexUniformVectors = 4096;
const int gl_MaxFragmentUniformComponents = 16384, gl_MaxFragmentUniformVectors = 4096;
const int gl_MaxVertexTextureImageUnits = 32, gl_MaxTextureImageUnits = 32, gl_MaxCombinedTextureImageUnits = 32;
const int gl_MinProgramTexelOffset = -8, gl_MaxProgramTexelOffset = 7;

#define MATRIX(name, size) uniform mat4 name size, name##Inverse size, name##Transpose size, name##InverseTranspose size
MATRIX(gl_ModelViewMatrix, );
MATRIX(gl_ProjectionMatrix, );
MATRIX(gl_ModelViewProjectionMatrix, );
MATRIX(gl_TextureMatrix, [8]);
uniform mat3 gl_NormalMatrix;
uniform float gl_NormalScale;
uniform struct gl_DepthRangeParameters { float near, far, diff; } gl_DepthRange;

uniform struct gl_LightSourceParameters {
    vec4 ambient, diffuse, specular, position, halfVector;
    vec3 spotDirection;
    float spotExponent, spotCutoff, spotCosCutoff, constantAttenuation, linearAttenuation, quadraticAttenuation;
} gl_LightSource[8];
uniform struct gl_MaterialParameters { vec4 emission, ambient, diffuse, specular; float shininess; } gl_FrontMaterial, gl_BackMaterial;
uniform struct gl_LightModelParameters { vec4 ambient; } gl_LightModel;
uniform struct gl_LightModelProducts { vec4 sceneColor; } gl_FrontLightModelProduct, gl_BackLightModelProduct;
uniform struct gl_LightProducts { vec4 ambient, diffuse, specular; } gl_FrontLightProduct[8], gl_BackLightProduct[8];
uniform struct gl_FogParameters { vec4 color; float density, start, end, scale; } gl_Fog;
uniform vec4 gl_ClipPlane[8], gl_TextureEnvColor[8], gl_EyePlaneS[8], gl_EyePlaneT[8], gl_EyePlaneR[8], gl_EyePlaneQ[8];
uniform vec4 gl_ObjectPlaneS[8], gl_ObjectPlaneT[8], gl_ObjectPlaneR[8], gl_ObjectPlaneQ[8];

varying vec4 gl_TexCoord[8];
varying float gl_FogFragCoord;

#ifdef VERTEX
attribute vec4 gl_Vertex, gl_Color, gl_SecondaryColor;
attribute vec4 gl_MultiTexCoord0, gl_MultiTexCoord1, gl_MultiTexCoord2, gl_MultiTexCoord3;
attribute vec4 gl_MultiTexCoord4, gl_MultiTexCoord5, gl_MultiTexCoord6, gl_MultiTexCoord7;
attribute vec3 gl_Normal;
attribute float gl_FogCoord;
attribute int gl_VertexID, gl_InstanceID, gl_InstanceIDARB;
out vec4 gl_Position, gl_ClipVertex, gl_FrontColor, gl_BackColor, gl_FrontSecondaryColor, gl_BackSecondaryColor;
out float gl_PointSize;

vec4 ftransform()
{
    return gl_ModelViewProjectionMatrix * gl_Vertex;
}
#else
in vec4 gl_FragCoord, gl_Color, gl_SecondaryColor;
in vec2 gl_PointCoord;
in bool gl_FrontFacing;
out vec4 gl_FragColor, gl_FragData[8];
out float gl_FragDepth, gl_FragDepthEXT;
#endif
